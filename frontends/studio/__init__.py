"""The studio: one page and one service, which work alike over HTTP and inside an exported page."""
