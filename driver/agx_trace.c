// SPDX-License-Identifier: GPL-2.0-or-later

#ifndef __CHECKER__
#define CREATE_TRACE_POINTS
#endif
#include "agx_trace.h"
