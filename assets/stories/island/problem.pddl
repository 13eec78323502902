(define (problem one-coin)
  (:domain island)
  (:objects
    bob - person
    beach - spot
    drawbridge - crossing
    vending - kiosk
    coin - money
    chips - food)
  (:init
    (stranded bob)
    (at bob beach)
    (has bob coin)
    (intends bob (not (stranded bob)))
    (intends bob (has bob chips)))
  (:goal (not (stranded bob))))
