#pragma once

#include "tools/sguard/check/audit.h"

/* Both print the findings and then what could not be checked. */
void print_text(const struct audit *audit);
void print_json(const struct audit *audit);
/* Every rule's name and severity. */
void print_rules(bool json);
