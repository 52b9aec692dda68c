"""The models once more in Stan, and the checks of the package against them."""
