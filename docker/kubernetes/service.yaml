apiVersion: v1
kind: Service
metadata:
  name: ventral
spec:
  # Headless: the name gives every ready replica's address, and clients balance over them.
  clusterIP: None
  selector:
    app.kubernetes.io/name: ventral
  ports:
    - name: grpc
      port: 50051
    - name: monitor
      port: 9464
