(define (problem light-the-house)
  (:domain lights)
  (:objects upstairs downstairs - switch
            attic kitchen - lamp)
  (:init
    (wire mains upstairs) (wire upstairs attic)
    (wire mains downstairs) (wire downstairs kitchen)
    (fragile attic))
  (:goal (forall (?l - lamp) (and (powered ?l) (not (blown ?l))))))
