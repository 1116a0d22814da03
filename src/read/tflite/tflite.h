/* TFLite models, and Circle's, which extend their schema. */
#ifndef HWGATE_READ_TFLITE_TFLITE_H
#define HWGATE_READ_TFLITE_TFLITE_H

#include "ir/report.h"

bool tflite_is_model(struct bytes content);

/* Fails the check, with the byte and the cause, if the container is damaged. */
void tflite_read(struct findings *findings, struct graph *graph, struct bytes content);

#endif
