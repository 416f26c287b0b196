#include "tools/sguard/check/machine.h"

#include <ctype.h>
#include <hwloc.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/sguard/check/words.h"

#define AMD_VENDOR "0x1002"

const char *machine_name(const struct tree *tree)
{
	char live[HOST_NAME_MAX + 1] = "";
	const char *name = live;

	if (tree_is_live(tree))
		gethostname(live, sizeof(live) - 1);
	else
		name = tree_read(tree, "/etc/hostname");
	return pool_split(tree->pool, name, ". \r\n")[0];
}

/* Returns the rest of the line that starts with LABEL, or NULL. */
static const char *field(struct pool *pool, const char *text, const char *label)
{
	const char *value = text ? strstr(text, label) : NULL;

	if (!value)
		return NULL;
	value += strlen(label);
	value += strspn(value, " \t");
	return pool_strndup(pool, value, strcspn(value, "\n"));
}

static void read_memory(struct machine *machine, const struct tree *tree)
{
	const char *text = tree_read(tree, "/proc/meminfo");
	const char *memory = field(tree->pool, text, "MemTotal:");
	const char *swap = field(tree->pool, text, "SwapTotal:");

	machine->memory_mb = memory ? strtoull(memory, NULL, 10) / 1024 : 0;
	machine->swapless = swap && strtoull(swap, NULL, 10) == 0;
}

static enum cgroup_mode read_cgroup_mode(const struct tree *tree)
{
	if (tree_has(tree, "/sys/fs/cgroup/cgroup.controllers"))
		return CGROUP_MODE_V2;
	if (tree_has(tree, "/sys/fs/cgroup/unified/cgroup.controllers"))
		return CGROUP_MODE_HYBRID;
	return *tree_glob(tree, "/sys/fs/cgroup/*/tasks") ? CGROUP_MODE_V1 : CGROUP_MODE_UNKNOWN;
}

static hwloc_topology_t topology_load(const struct tree *tree)
{
	hwloc_topology_t topology;

	if (!tree_has(tree, "/sys/devices/system/cpu/online"))
		return NULL;
	if (!tree_is_live(tree))
		setenv("HWLOC_FSROOT", tree->root, 1);
	/* Its plugins only find devices, and may load a GPU driver's libraries to do so. */
	setenv("HWLOC_PLUGINS_PATH", "", 1);
	if (hwloc_topology_init(&topology) < 0)
		return NULL;
	/* The x86 back end visits every CPU, which is slow on a busy node. */
	hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
	hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
	hwloc_topology_set_cache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
	if (hwloc_topology_load(topology) == 0)
		return topology;
	hwloc_topology_destroy(topology);
	return NULL;
}

static unsigned topology_count(hwloc_topology_t topology, hwloc_obj_type_t type)
{
	int count = hwloc_get_nbobjs_by_type(topology, type);

	return count > 0 ? (unsigned)count : 0;
}

/* Slurm numbers cores as hwloc does, and wants whole sockets. */
static const char *cores_near(const struct tree *tree, hwloc_topology_t topology,
                              const char *device)
{
	char *list = tree_read(tree, pool_printf(tree->pool, "%s/local_cpulist", device));
	hwloc_bitmap_t cpus = hwloc_bitmap_alloc(), cores = hwloc_bitmap_alloc();
	hwloc_obj_t core = NULL;
	char text[256] = "";

	if (topology && list && cpus && cores &&
	    hwloc_bitmap_list_sscanf(cpus, strsep(&list, "\n")) == 0) {
		while ((core = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_CORE, core))) {
			hwloc_obj_t socket =
				hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, core);

			if (socket && hwloc_bitmap_intersects(socket->cpuset, cpus))
				hwloc_bitmap_set(cores, core->logical_index);
		}
		if (hwloc_bitmap_weight(cores) < hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE))
			hwloc_bitmap_list_snprintf(text, sizeof(text), cores);
	}
	hwloc_bitmap_free(cpus);
	hwloc_bitmap_free(cores);
	return *text ? pool_strdup(tree->pool, text) : NULL;
}

/* Of "NVIDIA A100-SXM4-80GB", users would type the first word that has a digit. */
static const char *type_of_model(struct pool *pool, const char *model)
{
	for (char **word = pool_split(pool, model, " -_/"); *word; word++) {
		char *end = *word;

		for (; isalnum((unsigned char)*end); end++)
			*end = (char)tolower((unsigned char)*end);
		*end = '\0';
		if (strpbrk(*word, "0123456789"))
			return isdigit((unsigned char)**word) ? pool_printf(pool, "nv%s", *word)
			                                      : *word;
	}
	return NULL;
}

static void describe_nvidia(struct gpu *gpu, const struct tree *tree, hwloc_topology_t topology)
{
	struct pool *pool = tree->pool;

	for (char **card = tree_glob(tree, "/proc/driver/nvidia/gpus/*"); *card; card++) {
		const char *text = tree_read(tree, pool_printf(pool, "%s/information", *card));

		if (!word_is(field(pool, text, "Device Minor:"), gpu->file + strlen("/dev/nvidia")))
			continue;
		gpu->type = type_of_model(pool, field(pool, text, "Model:"));
		gpu->cores =
			cores_near(tree, topology,
		                   pool_printf(pool, "/sys/bus/pci/devices/%s", basename(*card)));
	}
}

static void read_gpus(struct machine *machine, const struct tree *tree, hwloc_topology_t topology)
{
	struct pool *pool = tree->pool;

	for (char **file = tree_glob(tree, "/dev/nvidia{[0-9],[0-9][0-9]}"); *file; file++) {
		struct gpu *gpu = POOL_APPEND(pool, machine->gpus, machine->gpu_count);

		gpu->file = *file;
		describe_nvidia(gpu, tree, topology);
	}
	/* ROCm computes through /dev/kfd, and Slurm confines it by the render nodes. */
	if (!tree_has(tree, "/dev/kfd"))
		return;
	for (char **file = tree_glob(tree, "/dev/dri/renderD*"); *file; file++) {
		const char *device = pool_printf(pool, "/sys/class/drm/%s/device", basename(*file));
		const char *vendor = tree_read(tree, pool_printf(pool, "%s/vendor", device));

		if (field(pool, vendor, AMD_VENDOR))
			*POOL_APPEND(pool, machine->gpus, machine->gpu_count) = (struct gpu){
				.file = *file,
				.cores = cores_near(tree, topology, device),
			};
	}
}

void machine_read(struct machine *machine, const struct tree *tree)
{
	hwloc_topology_t topology = topology_load(tree);

	*machine = (struct machine){ .cgroup = read_cgroup_mode(tree) };
	read_memory(machine, tree);
	read_gpus(machine, tree, topology);
	if (!topology)
		return;
	machine->threads = topology_count(topology, HWLOC_OBJ_PU);
	machine->cores = topology_count(topology, HWLOC_OBJ_CORE);
	machine->sockets = topology_count(topology, HWLOC_OBJ_PACKAGE);
	hwloc_topology_destroy(topology);
}

uint64_t machine_safe_memory(const struct machine *machine)
{
	return machine->memory_mb - machine->memory_mb / 100;
}

const struct gpu *machine_gpu(const struct machine *machine, const char *file)
{
	for (size_t i = 0; i < machine->gpu_count; i++)
		if (strcmp(machine->gpus[i].file, file) == 0)
			return &machine->gpus[i];
	return NULL;
}
