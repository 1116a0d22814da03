/* What the page's scripts know of a scene, as JSON. It is no interface: only they read it. */
#ifndef HWGATE_PICTURE_PAGE_DATA_H
#define HWGATE_PICTURE_PAGE_DATA_H

#include "picture/scene.h"

const char *page_data(const struct scene *scene);

#endif
