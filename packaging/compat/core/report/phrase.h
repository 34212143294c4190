#pragma once

#include "core/explain/phrase.h"
