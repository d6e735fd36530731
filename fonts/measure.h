/* All that layout knows of fonts. Tests put a fixed-width measurer in the place of the real one. */
#pragma once

typedef enum {
    FACE_REGULAR,
    FACE_BOLD,
} Face;

enum { FACE_COUNT = FACE_BOLD + 1 };

typedef struct Measurer Measurer;
struct Measurer {
    /* The advance of UTF-8 `text`, in ems. It is the same on every surface at every scale. */
    double (*width)(Measurer *measurer, const char *text, Face face);
};
