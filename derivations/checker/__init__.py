"""Page -> typed tree -> verdict. Imports neither the site nor the chapters."""
