"""Line by Line: the formula the reader sees is the formula that is checked."""
