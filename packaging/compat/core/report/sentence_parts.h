#pragma once

#include "core/explain/sentence_parts.h"
