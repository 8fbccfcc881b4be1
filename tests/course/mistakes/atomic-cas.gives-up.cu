// A refused atomicCAS is noticed, but never tried again.
__device__ bool beats(float a, float b){ return fabsf(a) > fabsf(b) || (fabsf(a) == fabsf(b) && a > b);}
__global__ void find_peak(const float *samples, int n, float *peak){ int i=blockIdx.x*blockDim.x+threadIdx.x; if(i>=n) return; float s=samples[i]; int *w=(int*)peak;
 int e=*w; if(beats(s,__int_as_float(e))) if(atomicCAS(w,e,__float_as_int(s))!=e) __nanosleep(1);}
