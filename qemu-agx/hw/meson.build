# SPDX-License-Identifier: GPL-2.0-or-later

fwsim = declare_dependency(link_args: [
  meson.current_source_dir() / 'libfwsim.so.0',
  '-Wl,-rpath,$ORIGIN/../lib',
])

arm_ss.add(when: ['CONFIG_AGX_M4', fwsim], if_true: files(
  'cpu-watch.c',
  'dirty-log.c',
  'feed.c',
  'gpu.c',
  'host-link.c',
  'idle-warp.c',
  'm4.c',
  'm4-board.c',
  'm4-fdt.c',
  'report.c',
))
