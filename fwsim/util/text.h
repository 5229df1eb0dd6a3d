/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What editors and browsers leave in UTF-8 text. */
#ifndef FWSIM_UTIL_TEXT_H
#define FWSIM_UTIL_TEXT_H

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

#endif
