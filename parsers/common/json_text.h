/* The former name of json_opens(). */
#pragma once

#include "parsers/common/json_reader.h"

#define json_text_opens json_opens
