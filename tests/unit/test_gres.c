#include "common/gres.h"
#include "tests/unit/unit.h"

TEST(gpus_are_counted_in_every_spelling)
{
	CHECK_INT(gres_gpus("gpu:2", NULL), 2);
	CHECK_INT(gres_gpus("gpu", NULL), 1);
	CHECK_INT(gres_gpus("gpu:a100:2(IDX:0,3),nic:4,gpu:v100:1(S:0-1)", NULL), 3);
	CHECK_INT(gres_gpus("gpu:(null):3(IDX:0-1,5),mps:100", NULL), 3);
	CHECK_INT(gres_gpus("gres:gpu:4", NULL), 4);
	CHECK_INT(gres_gpus("cpu=2,gres/gpu:a100=2", NULL), 2);
	CHECK_INT(gres_gpus("gpu:2080:4", NULL), 4);
	CHECK_INT(gres_gpus("gpu:1g.5gb", NULL), 1);
	CHECK_INT(gres_gpus("gpumem:80G,shard:8", NULL), 0);
	CHECK_INT(gres_gpus(NULL, NULL), 0);
}

TEST(a_gpu_type_must_match_whole)
{
	CHECK_INT(gres_gpus("gpu:a100:2,gpu:a10:1,gpu:4", "a10"), 1);
	CHECK_INT(gres_gpus("gpu:2080:4", "2080"), 4);
}
