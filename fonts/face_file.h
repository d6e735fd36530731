/* Finds the file of a face. */
#pragma once

#include "fonts/measure.h"

#include <stdbool.h>

typedef struct {
    char *path;
    int index;
    char *family;
} FaceFile;

/* `family` may be NULL for the default. False if it is not installed. */
bool face_file_find(const char *family, Face face, FaceFile *file);
void face_file_clear(FaceFile *file);
