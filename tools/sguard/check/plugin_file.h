/* What a Slurm plugin says of itself, read without running any of its code. */
#pragma once

#include <stdint.h>

/* Returns the plugin's plugin_version, as SLURM_VERSION_NUM packs it, or 0 if it has none. */
uint32_t plugin_file_version(const char *path);
