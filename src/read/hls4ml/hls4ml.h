/* The .fml file that hls4ml's ModelGraph.save writes. */
#ifndef HWGATE_READ_HLS4ML_HLS4ML_H
#define HWGATE_READ_HLS4ML_HLS4ML_H

#include "ir/report.h"
#include "read/graph_file.h"

/* Fails the check if the file is damaged or of a newer format. */
void hls4ml_read(struct findings *findings, struct graph *graph, const struct graph_file *file);

#endif
