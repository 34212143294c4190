#pragma once

#include "core/marks/notes.h"
