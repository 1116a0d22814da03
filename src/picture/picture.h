/* A scene as Graphviz's input, as its output, and as a page. */
#ifndef HWGATE_PICTURE_PICTURE_H
#define HWGATE_PICTURE_PICTURE_H

#include "base/process.h"
#include "picture/scene.h"

/* The summary above the graph, which a page shows in its own way. */
enum caption {
    WITHOUT_CAPTION,
    WITH_CAPTION
};

/* A graph for each section. Box 3 has the id "n3", link 3 has "e3", and its tag, if it is cut, has
 * "t3". */
const char **scene_dot(const struct scene *scene, enum caption caption);

/* Takes the time limit and the cancel flag of `limits`. */
const char *scene_svg(const struct scene *scene, enum caption caption, struct process limits);

const char *scene_page(const struct scene *scene, const char *svg);

#endif
