pytest_plugins = ["tests.browser", "tests.demo"]
