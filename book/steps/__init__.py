"""The steps that set up the environment and build the site."""
