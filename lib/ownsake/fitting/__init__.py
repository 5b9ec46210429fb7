"""Maximum-likelihood fitting, on vectorised kernels."""
