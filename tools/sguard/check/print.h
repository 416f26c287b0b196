#pragma once

#include <stdio.h>

#include "tools/sguard/check/audit.h"

/* Both print the findings and then what could not be checked. */
/* The errors alone, after HEADING if there are any. */
void print_errors(FILE *out, const struct audit *audit, const char *heading);
void print_text(const struct audit *audit);
void print_json(const struct audit *audit);
/* Every rule's name and severity. */
void print_rules(bool json);
