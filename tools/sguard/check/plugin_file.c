/* dlopen() would run a copied tree's code, and fails on the symbols that only slurmctld has. */
#include "tools/sguard/check/plugin_file.h"

#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define SYMBOL "plugin_version"
#define MAX_SYMBOLS 100000

static bool read_at(int fd, void *into, size_t size, uint64_t offset)
{
	return pread(fd, into, size, (off_t)offset) == (ssize_t)size;
}

static bool section_read(int fd, const ElfW(Ehdr) * header, size_t index, ElfW(Shdr) * section)
{
	return index < header->e_shnum &&
	       read_at(fd, section, sizeof(*section), header->e_shoff + index * sizeof(*section));
}

static uint32_t version_in(int fd, const ElfW(Ehdr) * header, const ElfW(Shdr) * symbols)
{
	ElfW(Shdr) names, home;
	ElfW(Sym) symbol;
	char name[sizeof(SYMBOL)];
	uint32_t version;

	if (!section_read(fd, header, symbols->sh_link, &names))
		return 0;
	for (size_t i = 0; i < symbols->sh_size / sizeof(symbol) && i < MAX_SYMBOLS; i++) {
		if (!read_at(fd, &symbol, sizeof(symbol), symbols->sh_offset + i * sizeof(symbol)))
			return 0;
		if (symbol.st_size == sizeof(version) &&
		    read_at(fd, name, sizeof(name), names.sh_offset + symbol.st_name) &&
		    memcmp(name, SYMBOL, sizeof(name)) == 0 &&
		    section_read(fd, header, symbol.st_shndx, &home) &&
		    read_at(fd, &version, sizeof(version),
		            home.sh_offset + symbol.st_value - home.sh_addr))
			return version;
	}
	return 0;
}

static uint32_t version_of(int fd)
{
	ElfW(Ehdr) header;
	ElfW(Shdr) section;

	if (!read_at(fd, &header, sizeof(header), 0) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
		return 0;
	for (size_t i = 0; section_read(fd, &header, i, &section); i++)
		if (section.sh_type == SHT_DYNSYM)
			return version_in(fd, &header, &section);
	return 0;
}

uint32_t plugin_file_version(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	uint32_t version;

	if (fd < 0)
		return 0;
	version = version_of(fd);
	close(fd);
	return version;
}
