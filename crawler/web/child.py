"""The crawling process: a job comes in on standard input, and messages leave on standard output."""

import gc
import os
import pickle
import sys
import threading
from functools import partial
from importlib.metadata import version
from typing import Any, BinaryIO

from scrapy.crawler import AsyncCrawlerProcess

from corder.base.files import LARGEST_FILE
from corder.base.processes import exit_with
from corder.base.settings import CrawlSettings
from corder.crawler.readers.privacy import AGENT
from corder.crawler.web.messages import Job, Message
from corder.crawler.web.spider import SiteSpider


def scrapy_settings(settings: CrawlSettings) -> dict[str, Any]:
    """Scrapy's settings, which load only the components that we name.

    Robots rules, redirects, retries and pacing are ours, so that each hop is checked.
    """
    web = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
    stock = "scrapy.downloadermiddlewares"
    contact = f" (+{' '.join(settings.contact.split())})" if settings.contact else ""
    return {
        "EXTENSIONS_BASE": {},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "SPIDER_MIDDLEWARES_BASE": {},
        "DOWNLOAD_HANDLERS_BASE": {"http": web, "https": web},
        "DOWNLOADER_MIDDLEWARES_BASE": {
            f"{stock}.downloadtimeout.DownloadTimeoutMiddleware": 350,
            f"{stock}.useragent.UserAgentMiddleware": 500,
            f"{stock}.httpcompression.HttpCompressionMiddleware": 590,
            f"{stock}.httpproxy.HttpProxyMiddleware": 750,
        },
        "USER_AGENT": f"{AGENT}/{version('corder')}{contact}",
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_MAXSIZE": LARGEST_FILE,
        "DOWNLOAD_TIMEOUT": settings.timeout,
        # The few requests in flight bound the memory that responses take.
        "RESPONSE_MAX_ACTIVE_SIZE": 0,
        "TWISTED_DNS_RESOLVER": "scrapy.resolver.CachingHostnameResolver",
        "LOG_ENABLED": False,
        "LOG_INSTALL_ROOT_HANDLER": False,
        "LOG_VERSIONS": [],
    }


def main(parent: int) -> None:
    exit_with(parent)
    # Spares the collector its walks through Scrapy's modules and the known pages.
    gc.freeze()
    gc.set_threshold(20_000)
    job: Job = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_when_input_ends, daemon=True).start()
    os.environ["SSL_CERT_FILE"] = job.plan.authorities
    process = AsyncCrawlerProcess(scrapy_settings(job.plan.settings))
    # Under PYTHONUNBUFFERED, sys.stdout may write only part of a message.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        process.crawl(SiteSpider, job=job, send=partial(_send, output))
        process.start(install_signal_handlers=False)


def _send(output: BinaryIO, message: Message) -> None:
    pickle.dump(message, output)
    output.flush()


def _exit_when_input_ends() -> None:
    """Exit once standard input closes. On Windows the parent cannot kill this process."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
