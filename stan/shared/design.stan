// Grand mean, two phase contrasts, and CS+ against CS- in each phase.
matrix[6, 6] memory_design = [[1, -1.0 / 3, -1.0 / 6, -0.5,    0,    0],
                              [1,  1.0 / 6, -1.0 / 6,    0, -0.5,    0],
                              [1,  1.0 / 6,  1.0 / 3,    0,    0, -0.5],
                              [1, -1.0 / 3, -1.0 / 6,  0.5,    0,    0],
                              [1,  1.0 / 6, -1.0 / 6,    0,  0.5,    0],
                              [1,  1.0 / 6,  1.0 / 3,    0,    0,  0.5]];
matrix[2, 2] bias_design = [[1, -0.5], [1, 0.5]];
