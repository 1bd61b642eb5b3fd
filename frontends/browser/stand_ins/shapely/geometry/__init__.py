"""Where shapely keeps the class of all shapes."""
