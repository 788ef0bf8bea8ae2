(define (problem three-parcels)
  (:domain gripper)
  (:objects dock store - room
            books lamp tea - parcel
            left right - hand)
  (:init
    (robot-in dock) (empty left) (empty right)
    (lies-in books dock) (lies-in lamp dock) (lies-in tea dock)
    (= (total-cost) 0))
  (:goal (and (lies-in books store) (lies-in lamp store) (lies-in tea store)))
  (:metric minimize (total-cost)))
