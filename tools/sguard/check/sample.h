/* The lines of a file that are worth showing to Slurm's parser. */
#pragma once

#include "tools/sguard/check/conf.h"

#define RECORDS "NodeName,PartitionName,DownNodes,NodeSet"

struct statement **sample_lines(const struct conf *conf, size_t *count);
