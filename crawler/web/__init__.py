"""Crawling a site. `launch` runs in the caller's process, and Scrapy only in its child."""
