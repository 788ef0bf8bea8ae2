; The goal holds from the start, so the shortest plan is empty. The search still goes on.
(define (problem keep-it-shut)
  (:domain window)
  (:init (shut))
  (:goal (shut)))
