/* Kirac's C interface. It needs C99 and nothing of Kokkos, CUDA or MPI; docs/c.md is its manual.
 *
 * No function ends the process or prints. With several ranks, all that take a lattice, links or an operator are
 * collective, and return the same status on all. One thread at a time may call them. Handles may be destroyed in any
 * order, and destroying a null one does nothing. */

#ifndef KIRAC_H
#define KIRAC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum kirac_status {
  KIRAC_SUCCESS = 0,
  KIRAC_NOT_CONVERGED = 1,
  KIRAC_ERROR = 2 /* bad input, a bad file, or too little memory; outputs are as they were */
} kirac_status;

/* The cause of this thread's last failure, valid until its next one. */
const char* kirac_error_message(void);

/* ---- The runtime and lattices ---- */

typedef struct kirac_runtime kirac_runtime;
typedef struct kirac_lattice kirac_lattice;

/* Starts Kokkos unless it runs, and likewise MPI under a launcher. What it started ends with the last handle of any
 * kind, and cannot start again. */
kirac_status kirac_runtime_create(kirac_runtime** runtime);
void kirac_runtime_destroy(kirac_runtime* runtime);

/* How to split a lattice. Zeros leave the choice to Kirac. */
typedef struct kirac_ranks {
  const void* communicator; /* the address of an MPI_Comm; MPI_COMM_WORLD if null */
  int grid[4];              /* the ranks along x, y, z and t */
  /* Gives the coordinates of a rank on that grid. If null, x runs fastest. */
  void (*place)(int rank, int coordinates[4], void* context);
  void* context;
} kirac_ranks;

/* The extents are x, y, z and t of the whole lattice. `ranks` may be null. */
kirac_status kirac_lattice_create(kirac_lattice** lattice, const kirac_runtime* runtime, const int extents[4],
                                  const kirac_ranks* ranks);
void kirac_lattice_destroy(kirac_lattice* lattice);

/* This rank's part, which its arrays cover. */
kirac_status kirac_lattice_box(const kirac_lattice* lattice, int origin[4], int extents[4]);

/* ---- Arrays: docs/layouts.md defines the members ---- */

enum { KIRAC_DOUBLE, KIRAC_SINGLE, KIRAC_HALF };

enum { KIRAC_LEXICOGRAPHIC, KIRAC_EVEN_FIRST, KIRAC_ODD_FIRST };

enum { KIRAC_VECTORS_SLOWEST, KIRAC_VECTORS_WITHIN_PARITY, KIRAC_VECTORS_WITHIN_CHUNK, KIRAC_VECTORS_FASTEST };

enum { KIRAC_BASIS_DEGRAND_ROSSI, KIRAC_BASIS_UKQCD, KIRAC_BASIS_CHIRAL, KIRAC_BASIS_MILC };

enum { KIRAC_CLOVER_QUDA, KIRAC_CLOVER_CHROMA, KIRAC_CLOVER_MILC, KIRAC_CLOVER_CPS };

/* Describes the data behind a pointer, in main or device memory. Start from a preset. */
typedef struct kirac_layout {
  int precision; /* KIRAC_DOUBLE or KIRAC_SINGLE */
  int arrays;    /* if above 1, the pointer leads to a list, in main memory, of this many pointers */
  int sites;
  int vectors;
  int parity_counts_s;
  int transposed;
  int basis;
  int clover;
  double factor;
  int chunk;
  int alignment;
  int64_t site_stride;
  int64_t vector_stride;
  int64_t chunk_stride;
  int64_t parity_stride;
} kirac_layout;

typedef struct kirac_layouts {
  kirac_layout spinors;
  kirac_layout links;
  kirac_layout clover;
} kirac_layouts;

/* All but the last are in double precision. */
extern const kirac_layouts kirac_c_order, kirac_qdp, kirac_milc, kirac_cps, kirac_cps_canonical, kirac_quda_double,
    kirac_quda_single;

/* ---- Links ---- */

typedef struct kirac_links kirac_links;

/* Copies links that carry no boundary phases. */
kirac_status kirac_links_import(kirac_links** links, const kirac_lattice* lattice, const void* data,
                                const kirac_layout* layout);

/* Reads and verifies a NERSC, ILDG, SciDAC, MILC or openQCD file of this lattice. */
kirac_status kirac_links_read(kirac_links** links, const kirac_lattice* lattice, const char* path);

kirac_status kirac_links_export(const kirac_links* links, void* data, const kirac_layout* layout);
kirac_status kirac_links_plaquette(const kirac_links* links, double* plaquette);
void kirac_links_destroy(kirac_links* links);

/* ---- Operators: docs/conventions.md defines them ---- */

typedef struct kirac_operator kirac_operator;

enum { KIRAC_WILSON, KIRAC_CLOVER, KIRAC_SHAMIR, KIRAC_MOBIUS, KIRAC_ZMOBIUS };

/* Kappa normalisation divides the matrix by its constant diagonal: 4 + m, or b (4 - M5) + 1 for domain wall. */
enum { KIRAC_MASS_NORMALISATION, KIRAC_KAPPA_NORMALISATION };

/* Start from `kirac_default_action`. A member that the kind has no use for must stay as it is there. */
typedef struct kirac_action {
  int kind;
  int normalisation;
  double mass;           /* 1 / (2 kappa) - 4; it has no default */
  double boundary[4][2]; /* the complex factor of each direction: 1, 1, 1, -1 */
  double xi0, nu;        /* the anisotropy: 1 and 1 */

  double twisted_mass; /* Wilson and clover */
  int open;            /* Wilson and clover: open boundaries in time, */
  double cf;           /* with this coefficient: 1 */

  double csw, csw_t;  /* clover; the second defaults to the first */
  const void* clover; /* or else the host's own term, in this normalisation and with its diagonal */
  const kirac_layout* clover_layout;

  int ls;                  /* domain wall */
  double m5;               /* domain wall: 1.8 */
  double b, c;             /* Mobius: 1.5 and 0.5 */
  const double *b_s, *c_s; /* zMobius: Ls complex numbers each */
} kirac_action;

extern const kirac_action kirac_default_action;

/* The operator takes copies of the links and the clover term. From its first solve on it keeps work fields too. */
kirac_status kirac_operator_create(kirac_operator** op, const kirac_links* links, const kirac_action* action);
void kirac_operator_destroy(kirac_operator* op);

/* With M = A + D, where D joins the parities, the Schur complement is S = A - D A^-1 D. */
enum { KIRAC_FULL, KIRAC_SCHUR_ASYMMETRIC /* S */, KIRAC_SCHUR_SYMMETRIC /* A^-1 S */ };

enum { KIRAC_EVEN, KIRAC_ODD };

/* Which matrix a call means. A null pointer stands for M on one column. */
typedef struct kirac_system {
  int matrix;
  int parity;  /* of a Schur matrix and its fields */
  int columns; /* right-hand sides, which only Wilson and clover take more than one of; 0 counts as 1 */
} kirac_system;

/* out = matrix in, or its adjoint if `dagger` is not 0. */
kirac_status kirac_apply(kirac_operator* op, const kirac_system* system, int dagger, void* out, const void* in,
                         const kirac_layout* layout);

enum { KIRAC_FASTEST = -1, KIRAC_CG, KIRAC_BICGSTAB };

/* Start from `kirac_default_options`. */
typedef struct kirac_options {
  double tolerance;       /* on |b - matrix x| / |b| of each column, recomputed in double: 1e-10 */
  double slice_tolerance; /* for time slices where x is small: 0, which follows the tolerance; 1 turns it off */
  int max_iterations;     /* 100000 */
  int method;             /* to start with: KIRAC_FASTEST */
  int inner;              /* the precision to start with: KIRAC_FASTEST */
  int use_guess;          /* whether to start from x: 0 */
} kirac_options;

extern const kirac_options kirac_default_options;

typedef struct kirac_report {
  double residual; /* of the worst column, before x is rounded to the layout's precision */
  int iterations;  /* of the column that took most */
  double seconds;  /* without the transfers */
} kirac_report;

/* Solves matrix x = b. `options` and `report` may be null. After KIRAC_NOT_CONVERGED the report is set too, and x holds
 * the best solution found. */
kirac_status kirac_solve(kirac_operator* op, const kirac_system* system, void* x, const void* b,
                         const kirac_layout* layout, const kirac_options* options, kirac_report* report);

#ifdef __cplusplus
}
#endif

#endif
