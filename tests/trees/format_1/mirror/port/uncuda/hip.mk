# Written by uncuda: the compilers for this tree's HIP code. Override any of these on make's command line.
ifndef UNCUDA_ROOT
UNCUDA_ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))..)
UNCUDA_INCLUDE := -iquote'$(subst ','\'',$(UNCUDA_ROOT))'

ROCM_PATH ?= $(wildcard /opt/rocm)
HIPCC ?= $(or $(wildcard $(ROCM_PATH:%=%/bin/hipcc)),hipcc)
# Left alone, hipcc hands the work to nvcc wherever it finds one.
HIP_PLATFORM ?= amd
export HIP_PLATFORM

# The GPUs to build for: those of this machine, or else gfx90a.
ifndef HIP_ARCH
HIP_ARCH := $(or $(filter-out gfx000,$(sort $(shell $(ROCM_PATH:%=%/bin/)rocm_agent_enumerator 2>/dev/null))),gfx90a)
endif

HIP_CXX = $(HIPCC) $(HIP_ARCH:%=--offload-arch=%) -std=c++17 $(HIP_RDC) $(UNCUDA_INCLUDE)
HIP_CC = cc -D__HIP_PLATFORM_AMD__ $(ROCM_PATH:%=-isystem %/include) $(UNCUDA_INCLUDE)

# hipcc reads all that follows a source file as source, unless it is told otherwise.
sources_first = $(filter-out %.o %.obj %.a %.so,$1) -x none $(filter %.o %.obj %.a %.so,$1)
HIP_CXX_IF_INSTALLED = $(if $(shell command -v $(firstword $(HIP_CXX))),$(HIP_CXX))

# nvcc leaves C++'s flags out when it compiles C.
for_c = $(filter-out -std=c++% -std=gnu++% -fgpu-% -fhip-% -fno-hip-%,$1)
# nvcc also takes C and C++ in one command. These compile each a.c to a.c.o first.
compile_c = $(foreach c,$(filter %.c,$1),$(HIP_CC) $(call c_flags,$1) -c $c -o $c.o &&)
c_flags = $(filter-out %.c %.cc %.cpp %.cxx %.hip %.o %.a %.so -l% -L% -shared,$(call for_c,$1))
c_objects = $(patsubst %.c,%.c.o,$1)
# For a variable that holds another compiler and its flags.
flags_of = $(wordlist 2,$(words $1),$(filter-out ccache sccache,$1))
endif

# The including file may look for its own name at the end of this list.
MAKEFILE_LIST := $(filter-out $(lastword $(MAKEFILE_LIST)),$(MAKEFILE_LIST))
