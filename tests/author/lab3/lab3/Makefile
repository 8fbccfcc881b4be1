NVCC ?= nvcc
FLAGS = -O2 -Iinclude -DFACTOR=3

all: scale generate

scale: src/main.o src/scale.o
	$(NVCC) -o $@ $^

generate: tools/generate.cpp
	$(CXX) -DUNUSED -o $@ $<

%.o: %.cu
	$(NVCC) $(FLAGS) -c $< -o $@

run: scale
	./scale data/small.txt out.txt
