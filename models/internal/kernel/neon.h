// Go's assembler lacks these NEON instructions. Each works on four lanes of 32 bits,
// and takes the numbers of its registers, in Go's order: d = n op m.
#define VFADD(m, n, d) WORD $(0x4e20d400 | m<<16 | n<<5 | d)
#define VFADDP(m, n, d) WORD $(0x6e20d400 | m<<16 | n<<5 | d)
#define VFSUB(m, n, d) WORD $(0x4ea0d400 | m<<16 | n<<5 | d)
#define VFMUL(m, n, d) WORD $(0x6e20dc00 | m<<16 | n<<5 | d)
#define VFDIV(m, n, d) WORD $(0x6e20fc00 | m<<16 | n<<5 | d)
#define VFMAX(m, n, d) WORD $(0x4e20f400 | m<<16 | n<<5 | d)
#define VMUL(m, n, d) WORD $(0x4ea09c00 | m<<16 | n<<5 | d)
#define VFSQRT(n, d) WORD $(0x6ea1f800 | n<<5 | d)
#define VFCMGT_ZERO(n, d) WORD $(0x4ea0c800 | n<<5 | d)

// CLAMP raises four registers, from the first, to the floor. It lets a NaN through, so that training notices it.
#define CLAMP(floor, first) \
	VFMAX(floor, (first+0), (first+0)) \
	VFMAX(floor, (first+1), (first+1)) \
	VFMAX(floor, (first+2), (first+2)) \
	VFMAX(floor, (first+3), (first+3))
