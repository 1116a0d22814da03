"""Writes the HLS project of convert.py's model, unless hwgate finds an error."""

from convert import model

import hwgate.hls4ml

hwgate.hls4ml.install()
model.write()
