#include "fonts/face_file.h"

#include "config.h"

#include <fontconfig/fontconfig.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcPattern, FcPatternDestroy)

/* Fontconfig always offers something, so the name of what it offers has to be checked. */
static bool is_family(const FcPattern *match, const char *family)
{
    static const char *const generic[] = {"sans-serif", "sans", "serif", "monospace", NULL};
    FcChar8 *name = NULL;
    for (int i = 0; FcPatternGetString(match, FC_FAMILY, i, &name) == FcResultMatch; i++) {
        if (FcStrCmpIgnoreCase(name, (const FcChar8 *)family) == 0)
            return true;
    }
    g_autofree char *lower_case = g_ascii_strdown(family, -1);
    return g_strv_contains(generic, lower_case);
}

static bool ask_fontconfig(const char *family, Face face, FaceFile *file)
{
    if (!FcInit())
        return false;
    g_autoptr(FcPattern) pattern =
        FcPatternBuild(NULL, FC_FAMILY, FcTypeString, family, FC_WEIGHT, FcTypeInteger,
                       face == FACE_BOLD ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR, FC_SCALABLE,
                       FcTypeBool, FcTrue, (char *)NULL);
    FcConfigSubstitute(NULL, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result = FcResultNoMatch;
    g_autoptr(FcPattern) match = FcFontMatch(NULL, pattern, &result);
    FcChar8 *path = NULL;
    FcChar8 *name = NULL;
    if (!match || !is_family(match, family) ||
        FcPatternGetString(match, FC_FILE, 0, &path) != FcResultMatch ||
        FcPatternGetString(match, FC_FAMILY, 0, &name) != FcResultMatch)
        return false;
    *file = (FaceFile){g_strdup((const char *)path), 0, g_strdup((const char *)name)};
    FcPatternGetInteger(match, FC_INDEX, 0, &file->index);
    return true;
}

bool face_file_find(const char *family, Face face, FaceFile *file)
{
    if (family)
        return ask_fontconfig(family, face, file);
    /* Loading Fontconfig's configuration takes longer than all the rest of a small run. */
    const char *configured = face == FACE_BOLD ? DEFAULT_BOLD_FILE : DEFAULT_REGULAR_FILE;
    if (g_file_test(configured, G_FILE_TEST_IS_REGULAR)) {
        *file = (FaceFile){g_strdup(configured), 0, g_strdup(DEFAULT_FAMILY)};
        return true;
    }
    return ask_fontconfig(DEFAULT_FAMILY, face, file) || ask_fontconfig("sans-serif", face, file);
}

void face_file_clear(FaceFile *file)
{
    g_clear_pointer(&file->path, g_free);
    g_clear_pointer(&file->family, g_free);
}
