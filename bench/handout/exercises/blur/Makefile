NVCC ?= nvcc

blur: main.o support.o reference.o blur.o
	$(NVCC) -o $@ $^

%.o: %.cu
	$(NVCC) -O2 -c $<

%.o: %.cpp
	$(CXX) -O2 -c $<
