/* Slurm's private headers, and what differs between its releases. */
#pragma once

/* Slurm's own config.h would define these. */
#ifndef NDEBUG
#define NDEBUG 1
#endif
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define SLURM_BIGENDIAN 1
#endif

#include <slurm/slurm.h>

#include <src/common/assoc_mgr.h>
#include <src/common/xstring.h>
#include <src/slurmctld/slurmctld.h>

#include <src/slurmctld/reservation.h>

#if !HAVE_DECL_SELECT_MEMORY
#define SELECT_CPU CR_CPU
#define SELECT_SOCKET CR_SOCKET
#define SELECT_CORE CR_CORE
#define SELECT_MEMORY CR_MEMORY
#define SELECT_ONE_TASK_PER_CORE CR_ONE_TASK_PER_CORE
#endif

#ifndef CONF_FLAG_ASRU
#define CONF_FLAG_ASRU CTL_CONF_ASRU
#endif

#ifndef PART_FLAG_EXCLUSIVE_TOPO
#define PART_FLAG_EXCLUSIVE_TOPO 0
#endif

/* No declaration shows this change of spelling. */
#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 11, 0)
#define GPU_TRES "gres:gpu"
#else
#define GPU_TRES "gres/gpu"
#endif

/* Slurm's markers for "not stated" and "no limit" are the two largest values; ours is zero. */
static inline uint32_t stated16(uint16_t value)
{
	return value < NO_VAL16 ? value : 0;
}

static inline uint32_t stated32(uint32_t value)
{
	return value < NO_VAL ? value : 0;
}

static inline bool is_set(const char *text)
{
	return text && *text;
}
