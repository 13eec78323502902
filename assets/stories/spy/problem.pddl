(define (problem embassy-ball)
  (:domain spy)
  (:objects
    vera - agent
    drask - officer
    odile fenn - helper)
  (:init
    (at vera hotel)
    (has-ring vera)
    (has-pass vera)
    (has-car vera)
    (is-maid odile)
    (is-ferryman fenn)
    (trains-run)
    (leads hotel ballroom)
    (leads ballroom study)
    (leads study street)
    (intends vera (and (has-codebook vera) (safe vera))))
  (:goal (and (caught vera) (has-codebook vera) (safe vera))))
