#pragma once

#include "core/explain/sentence.h"
