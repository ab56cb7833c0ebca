-- Valid OpenCL C that looks wrong to a simple checker. The spec has a driver build each one too.
return {
  ["brackets in comments"] = "/* ( [ { */ int f(void) { return 1; } // ) ] } ${x}",
  ["brackets in strings"] = [[constant char s[] = "({[ \" /* ${x} \\";]],
  ["brackets in characters"] = [[constant char c[4] = {'(', '\'', '"', '\\'};]],
  ["quotes in comments"] = "// don't \"\n/* it's\n*/ /*/ ( */ constant int a = 1;",
  ["a continued line comment"] = "// ( \\\n { \\  \r\n [\nconstant int a = 1;",
  ["a continued string"] = 'constant char s[] = "a(\\\nb";',
  ["a continuation inside tokens"] = "/\\\n* ( *\\\n/ con\\\nstant int a[1\\\n] = {1\\\n2};",
  ["a continuation inside a directive"] = "#i\\\nf 0\n(\n#en\\\r\ndif\n",
  ["a continuation that ends in LF and CR"] = "/\\\n\r* ( */",
  ["CRLF"] = "#define A(x) \\\r\n (x)\r\n#if 0\r\n{\r\n#endif\r\nconstant int a = A(1);\r\n",
  ["a byte order mark"] = "\239\187\191#if 0\n(\n#endif\n",
  ["digraphs"] = "%:if 0\n(\n%:endif\nconstant int a<:2] = <%1, 2}; void f(void) { %>",
  ["trigraphs"] = "??=define N 2\nconstant int a??(N] = {1, 2??>; // ??/\n (\n",
  ["junk under #if 0"] = "#if 0\nit's ( \"junk ${x} = {,}\n#if 1\n}\n#else\n]\n#endif\n#endif\n",
  ["a lone quote in a dropped argument"] = "#define DROP(junk)\nDROP(it's\n)\nDROP({) DROP(it's\n)\n",
  ["a hole that continues a skipped directive"] = "#if 0\n#if${x}\n#endif\n",
  ["a directive after a comment"] = "/* a\nb */ # /* c */ if 0\n(\n  #  endif\n",
  ["a directive inside a comment"] = "/*\n#if 1\n*/ constant int a = 1;",
  ["one bracket in each branch"] = [[
#ifdef cl_khr_fp64
void f(int a) {
#elif defined(__ENDIAN_LITTLE__)
void f(char a) {
#else
void f(void) {
#endif
}]],
  ["a bracket closed under the same condition"] = [[
void f(void) {
#ifdef __IMAGE_SUPPORT__
  if (1) {
#endif
#ifdef __IMAGE_SUPPORT__
  }
#endif
}]],
  ["junk that the source's own macros rule out"] = [[
#define N (2 * 3)
#if N != 6 || defined UNSET || UNSET
(
#elif N << 1 == 12 && !defined(UNSET)
#else
]
#endif
#undef N
#ifdef N
}
#endif]],
  ["junk that the driver's macros rule out"] = [[
#if __OPENCL_VERSION__ < 100
( it's
#endif
#ifndef M_PI_F
]
#endif
#ifndef CL_VERSION_1_0
#define N 1
#else
#define N 2
#endif
constant int a[N] = {1, 2};]],
  ["an unsigned comparison"] = "#if -1 < 0u\n(\n#endif\n#if (1 << 40) == 0\n]\n#endif\n",
  ["elements under conditions"] = [[
constant int a[2] = {1,
#ifdef __ENDIAN_LITTLE__
  2
#else
  3
#endif
};
constant int b[] = {
#if __OPENCL_VERSION__ > 100
  1, 2 };
#else
  3 };
#endif]],
  ["macros with unbalanced bodies"] = [[
#define BEGIN {
#define END }
#define EACH(i) for (int i = 0; i < 2; i++) {
#define UNUSED ( ' [
void f(void) BEGIN EACH(j) } END]],
  ["an unbalanced macro reached by pasting"] = [[
#define OPEN {
#define JOIN(a, b) a##b
void f(void) JOIN(OP, EN) }]],
  ["a macro that closes a parenthesis after a condition"] = [[
#define CLOSE )
int f
#ifdef __IMAGE_SUPPORT__
#endif
(int a CLOSE { return a; }]],
  ["unbalanced arguments"] = [[
#define FIRST(a, b) a
#define TEXT(a) #a
constant char s[] = TEXT(] = {);
void f(void) FIRST({, }) }]],
  ["junk in dropped arguments"] = [[
#define DROP(junk)
#define ALIAS DROP
DROP((int a[1] = {1,, 2}; (float2)(1, 2, 3))) ALIAS(int b[] = {})]],
  ["macros that give several elements"] = [[
#define PAIR 1, 2
#define TWICE(x) x, x
#define NOTHING(x)
constant int a[4] = {PAIR, PAIR}, b[1] = {1, NOTHING(2)};
constant int c[4] = {TWICE(1), TWICE(2)};
constant int4 d = (int4)(TWICE(1), PAIR);]],
  ["a macro that renames a type"] = "#define uchar2 int3\nconstant uchar2 a = (uchar2)(1, 2, 3);",
  ["a macro that names itself"] = "#define a a\n#define b c\n#define c b\nconstant int a = 1, b = 2;",
  ["a pragma operator"] = 'constant int a[2] = {1, 2, _Pragma("unknown")};',
  ["a quote in a directive"] = "#pragma don't (\n#\nconstant int a = 1;",
  ["broadcasts"] = "float4 f(float x) { return (float4)(x) + (float4)(1) + (float4)x; }",
  ["vectors from vectors"] = [[
float4 f(float4 a, float2 v, float b) {
  return (float4)(a.xyz, b) + (float4)(v, v) + (float4)((float2)(1, 2), 3, 4) + (float4)(a) +
         (float4)((float4)(1, 2, 3, 4).xy, (float2)(1) * 2) + (float4)((float2)(1, 2).x, 2, 3, 4);
}]],
  ["commas inside components"] = [[
float2 f(int c) { return (float2)(max(1, 2), (c++, 2)) + (float2)(c ? c++, 2 : 3, 4); }]],
  ["casts"] = [[
float4 f(global float *p, int i) {
  return (float4)(float)i + (float4)(float4)(1, 2, 3, 4) + *(global float4 *)(p) +
         (float4)((float)(i, 1), (int)2, sizeof(float2), -(float)3);
}]],
  ["zero filling"] = [[
constant float a[8] = {0};
constant float2 b[4] = {(float2)(0.0f)};
constant int c[2][3] = {{0}};
constant int d[2][3] = {{1, 2, 3}, {0}};
void f(void) { float e[8] = {1, 2}; }]],
  ["designators"] = [[
struct s { int a[3]; int b; };
constant int a[8] = {[5] = 1, 2, [0] = 3};
constant int b[2] = {1, 2, [0] = 3};
constant struct s c[2] = {[1] = {.a = {1, 2}, .b = 3}, [0].a[1] = 4};]],
  ["trailing commas"] = "constant int a[2][1] = {{1,}, {2,},}; enum e {A = 1, B,};",
  ["elided braces"] = [[
struct s { int a, b; };
typedef int row[2];
constant int a[2][2] = {1, 2, 3, 4}, b[2][2] = {{1, 2}, 3, 4};
constant struct s c[2] = {1, 2, 3, 4};
constant row d[2] = {1, 2, 3, 4};
constant float2 e[2] = {1, 2, 3, 4};
constant float2 g[2] = {{1, 2}, 3, 4};]],
  ["strings as initializers"] = 'constant char a[8] = {"ab"}, b[2][4] = {"ab" "c", "d"};',
  ["sizes from expressions"] = [[
enum { K = 3 };
constant int a[1 + 2 * 1] = {1, 2, 3};
constant int b[K] = {1, 2, 3};
constant int c[0x2u] __attribute__((aligned(16))) = {1, 2};
constant int d[010 - sizeof(int)] = {1, 2, 3, 4};]],
  ["numbers with signs in them"] = "constant float a[4] = {1e-1f, 0x1p+2f, 0xE, .5E+1f};",
  ["compound literals and blocks"] = [[
typedef struct { int a, b; } s;
int f(int i) { s p[2] = {(s){1, 2}, (s){.b = i++}}; if (i == 1) {} { {} } return p[0].a; }]],
}
