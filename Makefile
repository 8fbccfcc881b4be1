# make        builds build/cutor, and nothing else
# make run    installs what is missing, builds, and starts the course (ARGS="list" for a command)
# make test   installs what is missing, builds, and runs the tests (TESTS="FILE..." for some)
# make test-slurm  grades through a private Slurm on loopback, installing Slurm if it is missing
# make test-conda  grades the course's solutions with a toolchain from conda-forge; needs micromamba
# make test-model  asks a real llama.cpp server on loopback, downloading it and a small model
# make lint   installs the linters if they are missing, and runs them
# make bench  measures each figure in docs/performance.md beside its peer (BENCH="NAME..." for some)
# make install, make uninstall   under PREFIX, staged in DESTDIR
# make dist, make deb            archives and a Debian package, in build/
# make test-sanitized  the tests again, built with ASan and UBSan
# make test-clang      the unit and simulator tests again, built with clang
# make test-arm        the unit, instruction and stand-in tests again, built for Arm, under QEMU
# make test-fresh      make run, make test and installing, in a bare Debian; needs root
# make fuzz            feeds the parsers with libFuzzer (FUZZ="NAME..." for some, FUZZ_SECONDS each)
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PACKAGES := ncursesw libcjson md4c libxxhash libdw libelf libseccomp libarchive libmd yaml-0.1

# Libraries that were unpacked here, for want of the right to install them. The old kind of run
# path also serves the libraries that those load in turn.
ifneq ($(wildcard .toolkit/system),)
WITH_TOOLKIT := scripts/with-toolkit.sh
TOOLKIT_LDFLAGS := -Wl,--disable-new-dtags
endif

PACKAGE_CFLAGS := $(shell $(WITH_TOOLKIT) pkg-config --cflags $(PACKAGES) 2>/dev/null)
PACKAGE_LIBS := $(shell $(WITH_TOOLKIT) pkg-config --libs $(PACKAGES) 2>/dev/null)

WARNINGS := -Wall -Wextra
# Contraction stays off so that the simulator's floats round as PTX says, on every machine.
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -ffp-contract=off -pthread -I. $(WARNINGS) \
	$(PACKAGE_CFLAGS) $(CPPFLAGS) $(CFLAGS)
# Only the demangler is wanted from the C++ library, and loading all of it slows every start.
CXX_RUNTIME := $(or $(wildcard $(shell $(CC) -print-file-name=libstdc++.a)),-lstdc++)
# libstemmer has no pkg-config file. libarchive and libcurl are loaded only when they are needed.
LIBS = $(filter-out -larchive,$(PACKAGE_LIBS)) -lstemmer $(CXX_RUNTIME) -lm -ldl -pthread
LINK = $(WITH_TOOLKIT) $(CC) $(CFLAGS) $(LDFLAGS) $(TOOLKIT_LDFLAGS) -o $@ $^ $(LIBS)

# Every .c file is picked up by itself. The stand-in is compiled later, with the learner's toolkit.
SOURCES := $(shell find checker src -name '*.c' -not -path 'checker/runtime/standin/*' | sort)
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/main.c,$(SOURCES)))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
DIFFERENTIAL := $(BUILD)/tests/differential/differential
FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 120
MODEL_FOLDER ?= $(BUILD)/model
SANITIZED_CFLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined \
	-fno-sanitize-recover=all

# Not every shell expands the ~ in PREFIX=~/.local.
INSTALLED = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

# A second make sees what was just installed. It uses every core, unless -j was given.
AFTER_SET_UP = --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))

all: $(BUILD)/cutor

run:
	@scripts/install-packages.sh run
	@$(MAKE) -s $(AFTER_SET_UP) all
	@scripts/install-nvcc.sh $(BUILD)/cutor
	@$(BUILD)/cutor $(ARGS)

test:
	@scripts/install-packages.sh run download test
	@$(MAKE) -s $(AFTER_SET_UP) all unit-tests
	@scripts/install-nvcc.sh $(BUILD)/cutor
	@BUILD=$(BUILD) scripts/with-toolkit.sh tests/run.sh $(TESTS)

test-slurm: export PATH := $(PATH):/usr/sbin
test-slurm:
	@scripts/install-packages.sh slurm
	@$(MAKE) --no-print-directory test TESTS=tests/grade/slurm.sh

test-conda:
	@$(MAKE) --no-print-directory test TESTS=tests/grade/conda.sh

test-model:
	@scripts/install-model.sh $(MODEL_FOLDER)
	@MODEL_FOLDER="$(abspath $(MODEL_FOLDER))" $(MAKE) --no-print-directory test TESTS=tests/ask/llama.sh

test-sanitized:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized CFLAGS="$(SANITIZED_CFLAGS)"

# The simulator's arithmetic is what a second compiler is most likely to change.
test-clang:
	@scripts/install-packages.sh clang
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/clang CC=clang CFLAGS="-O2 -Werror" \
		TESTS="$(wildcard tests/unit/test_*.c tests/differential/test_*.sh tests/sim/test_*.sh)"

test-arm:
	@+scripts/test-arm.sh $(BUILD)/arm

test-fresh:
	@scripts/install-packages.sh fresh
	@scripts/test-fresh.sh $(MACHINES)

fuzz:
	@scripts/install-packages.sh run fuzz
	@$(MAKE) -s $(AFTER_SET_UP) $(FUZZ:%=$(BUILD)/fuzz/tests/fuzz/fuzz_%) BUILD=$(BUILD)/fuzz \
		CC=clang CFLAGS="$(SANITIZED_CFLAGS) -fsanitize=fuzzer-no-link"
	@scripts/fuzz.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ)

lint:
	@scripts/install-packages.sh run test lint
	@scripts/with-toolkit.sh scripts/lint.sh

bench:
	@scripts/install-packages.sh run test
	@-scripts/install-packages.sh bench
	@$(MAKE) -s $(AFTER_SET_UP) all $(BUILD)/bench/similar
	@scripts/install-nvcc.sh $(BUILD)/cutor
	@for benchmark in $(or $(BENCH),check simulator scaling debugger grade similar profile gpu); do \
		CUTOR="$(abspath $(BUILD)/cutor)" scripts/with-toolkit.sh bench/$$benchmark.sh || exit; done

install: $(BUILD)/cutor
	@scripts/package.sh install $< "$(INSTALLED)"

uninstall:
	@scripts/package.sh uninstall "$(INSTALLED)"

dist: $(BUILD)/cutor
	@scripts/package.sh dist $< $(BUILD)

deb: $(BUILD)/cutor
	@scripts/install-packages.sh deb
	@scripts/package.sh deb $< $(BUILD)

unit-tests: $(UNIT_TESTS) $(DIFFERENTIAL)

# Needs a GPU.
record-differential: $(DIFFERENTIAL)
	$< record tests/differential/recorded.txt $(BUILD)/differential.raw

$(BUILD)/cutor: $(BUILD)/src/main.o $(BUILD)/libcutor.a
	@echo "link $@"
	@$(LINK)

$(BUILD)/libcutor.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(BUILD)/libcutor.a
	@$(LINK) -lcmocka

$(BUILD)/bench/similar: $(BUILD)/bench/similar.o $(BUILD)/libcutor.a
	@$(LINK)

$(BUILD)/tests/fuzz/%: $(BUILD)/tests/fuzz/%.o $(BUILD)/libcutor.a
	@$(LINK) -fsanitize=fuzzer

$(DIFFERENTIAL): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/differential/*.c)) $(BUILD)/libcutor.a
	@$(LINK)

$(BUILD)/%.o: %.c
	$(if $(PACKAGE_LIBS),,$(error A library is missing. `make run` installs it; scripts/packages.txt lists them))
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(WITH_TOOLKIT) $(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# Loops over a warp's lanes become straight vector code only with these.
VECTOR_CFLAGS := -ftree-vectorize -funroll-loops -fno-math-errno -fno-trapping-math
VECTOR_OBJECTS := alu/% sim/access sim/block sim/collective sim/local sim/locate sim/warp \
	analysis/banks analysis/costs analysis/bitmap analysis/shadow analysis/spread analysis/undefined
$(VECTOR_OBJECTS:%=$(BUILD)/checker/%.o): ALL_CFLAGS += $(VECTOR_CFLAGS)

print-flags:
	@echo $(ALL_CFLAGS)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/checker $(BUILD)/src $(BUILD)/tests $(BUILD)/bench -name '*.d' 2>/dev/null)

.PHONY: install uninstall dist deb
.PHONY: bench all run test test-slurm lint unit-tests record-differential print-flags clean
.PHONY: test-conda test-model test-sanitized test-clang test-arm test-fresh fuzz
.SECONDARY:
