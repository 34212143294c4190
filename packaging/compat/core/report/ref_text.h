#pragma once

#include "core/explain/ref_text.h"
