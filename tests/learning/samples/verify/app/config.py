TIMEOUT = 60
RETRIES = 3
CACHE_SECONDS = 60 * 60


def load_settings():
    pass
