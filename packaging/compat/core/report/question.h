#pragma once

#include "core/quiz/question.h"
