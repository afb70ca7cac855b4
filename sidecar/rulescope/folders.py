"""Where Rulescope keeps a person's own files."""


def config_folder() -> str:
    import platformdirs

    return platformdirs.user_config_dir("rulescope", appauthor=False)


def data_folder() -> str:
    import platformdirs

    return platformdirs.user_data_dir("rulescope", appauthor=False)


def cache_folder() -> str:
    import platformdirs

    return platformdirs.user_cache_dir("rulescope", appauthor=False)
