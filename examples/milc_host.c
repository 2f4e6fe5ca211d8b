/* A C program that keeps its fields as MILC does, and has Kirac solve its clover equation in kappa normalisation. */

#include <kirac.h>

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SITES = 4 * 4 * 4 * 8 };

/* Even sites come first. */
static struct Site {
  int coordinates[4];
  double complex link[4][3][3];
} sites[SITES];

static double complex source[SITES][4][3], solution[SITES][4][3], product[SITES][4][3];

static void check(kirac_status status) {
  if (status != KIRAC_SUCCESS) {
    (void)fprintf(stderr, "%s\n", kirac_error_message());
    exit(1); /* NOLINT(concurrency-mt-unsafe) */
  }
}

/* Diagonal SU(3) links stand in for the host's own. */
static void fill_links(void) {
  for (int i = 0; i < SITES; ++i) {
    for (int mu = 0; mu < 4; ++mu) {
      const double angle = 0.4 * sin(4 * i + mu);
      sites[i].link[mu][0][0] = sites[i].link[mu][1][1] = cexp(I * angle);
      sites[i].link[mu][2][2] = cexp(-2 * I * angle);
    }
  }
}

int main(void) {
  const int extents[4] = {4, 4, 4, 8};
  const double kappa = 0.12;
  kirac_runtime* runtime = NULL;
  kirac_lattice* lattice = NULL;
  check(kirac_runtime_create(&runtime));
  check(kirac_lattice_create(&lattice, runtime, extents, NULL));

  fill_links();
  kirac_layout in_sites = kirac_milc.links;
  in_sites.site_stride = sizeof(struct Site) / sizeof(double);
  kirac_links* links = NULL;
  check(kirac_links_import(&links, lattice, sites[0].link, &in_sites));

  kirac_action action = kirac_default_action;
  action.kind = KIRAC_CLOVER;
  action.normalisation = KIRAC_KAPPA_NORMALISATION;
  action.mass = 1 / (2 * kappa) - 4;
  action.csw = 1.5;
  kirac_operator* matrix = NULL;
  check(kirac_operator_create(&matrix, links, &action));
  kirac_links_destroy(links);

  source[0][0][0] = 1;
  kirac_report report;
  check(kirac_solve(matrix, NULL, solution, source, &kirac_milc.spinors, NULL, &report));
  check(kirac_apply(matrix, NULL, 0, product, solution, &kirac_milc.spinors));
  double error = 0;
  for (int k = 0; k < 12 * SITES; ++k) {
    error = hypot(error, cabs(product[k / 12][k / 3 % 4][k % 3] - source[k / 12][k / 3 % 4][k % 3]));
  }
  printf("%d iterations; the solution at the source is %.10f, and the residual %.1e\n", report.iterations,
         creal(solution[0][0][0]), error);

  kirac_operator_destroy(matrix);
  kirac_lattice_destroy(lattice);
  kirac_runtime_destroy(runtime);
  return error <= 1e-10 ? 0 : 1;
}
